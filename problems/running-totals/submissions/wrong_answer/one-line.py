# Prints the totals on one line.
from itertools import accumulate

input()
print(*accumulate(map(int, input().split())))
