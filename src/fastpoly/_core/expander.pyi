from typing_extensions import disjoint_base

@disjoint_base
class Expander:
    @property
    def key_words(self) -> int: ...
    @property
    def limbs(self) -> int: ...
    @property
    def levels(self) -> int: ...
