from typing import final

@final
class Memo:
    def __new__(cls, key_words: int, memory: int) -> Memo: ...
