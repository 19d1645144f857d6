"""The cheapest cover of a model, with a proof or a true floor."""
