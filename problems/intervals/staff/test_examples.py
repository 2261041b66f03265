import intervals


def test_merge():
    assert intervals.merge([(6, 8), (1, 3), (2, 4)]) == [(1, 4), (6, 8)]


def test_gaps():
    assert intervals.gaps([(6, 8), (1, 3), (2, 4)]) == [(4, 6)]
