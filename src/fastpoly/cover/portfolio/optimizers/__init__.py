"""The subsolvers that improve an incumbent, or raise its lower bound."""
