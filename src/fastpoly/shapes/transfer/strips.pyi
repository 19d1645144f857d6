from typing import final

from fastpoly._core.merging.expander import Expander

@final
class Strip(Expander):
    def __new__(cls, size: int, width: int) -> Strip: ...
