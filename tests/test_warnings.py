import warnings

import fastpoly as fp


def test_each_slip_is_shown_at_the_users_own_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        fp.Tiling(fp.rect(2, 3), ["XX  XX\nX   X"])
        fp.Tiling(fp.rect(2, 4), ["XXX  XXX\nX    X"])
        fp.label([[True, False]], 8)
    assert [warning.filename for warning in caught] == [__file__] * 3
