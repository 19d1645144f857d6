"""What exists only so that the pickles and checkpoints of earlier releases open. tests/stored has samples of them.

Nothing here imports the rest of the package: it turns old data into today's.

Names that stay elsewhere, because a pickle looks them up by their module:

    _core/model.py, search/watch.py, tiling/setting.py      one import each, and nothing imports them
    cover/exact_cover.py: _restore
    cover/encoding.py: Encoding, tiling/pieces.py: Kind     in use; new fields go last, with defaults
    the modules that first defined ANY, BitGrid, Board, Colored, Placement, Puzzle, Shape, both Solutions,
    SweepResult, Tiling and Violation

The code that gives checkpoints their meaning is in use too. docs/checkpoint-format.md lists it.
"""
