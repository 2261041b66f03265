import intervals


def test_merge_nothing():
    assert intervals.merge([]) == []


def test_merge_touching():
    assert intervals.merge([(1, 2), (2, 3)]) == [(1, 3)]


def test_merge_nested():
    assert intervals.merge([(1, 10), (2, 3), (4, 5)]) == [(1, 10)]


def test_merge_keeps_its_argument():
    given = [(5, 6), (1, 2)]
    assert intervals.merge(given) == [(1, 2), (5, 6)]
    assert given == [(5, 6), (1, 2)]


def test_gaps_of_one():
    assert intervals.gaps([(1, 2)]) == []


def test_gaps_after_nested():
    assert intervals.gaps([(12, 13), (1, 10), (2, 3)]) == [(10, 12)]
