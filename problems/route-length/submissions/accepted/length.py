from math import dist

points = [tuple(map(int, input().split())) for _ in range(int(input()))]
print(sum(map(dist, points, points[1:])))
