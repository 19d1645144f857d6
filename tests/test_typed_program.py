from tests import typed_program


def test_the_typed_program_runs():
    assert typed_program.tilings() > 0
    assert (typed_program.covers(), typed_program.puzzles(), typed_program.grids()) == (True, 3, 1)
