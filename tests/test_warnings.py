import warnings

from fastpoly import _log


def test_a_warning_is_shown_at_the_users_own_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        _log.warn("the disk is full")
        _log.warn("the disk is full")
    assert [warning.filename for warning in caught] == [__file__] * 2
