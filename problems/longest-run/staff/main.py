import sys

from solution import longest_run

count, *values = map(int, sys.stdin.read().split())
print(longest_run(values))
