# Counts equal numbers wherever they stand.
def longest_run(values):
    return max(map(values.count, values), default=0)
