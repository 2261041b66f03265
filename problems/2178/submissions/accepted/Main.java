// Breadth-first search.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(in.readLine().split(" ")[0]);
        char[][] grid = new char[n][];
        for (int r = 0; r < n; r++) grid[r] = in.readLine().toCharArray();
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        queue.add(new int[] {0, 0, 1});
        while (!queue.isEmpty()) {
            int[] at = queue.poll();
            int r = at[0], c = at[1];
            if (r < 0 || c < 0 || r >= n || c >= grid[0].length || grid[r][c] != '1') continue;
            if (r == n - 1 && c == grid[0].length - 1) System.out.println(at[2]);
            grid[r][c] = '0';
            for (int step = -1; step <= 1; step += 2) {
                queue.add(new int[] {r + step, c, at[2] + 1});
                queue.add(new int[] {r, c + step, at[2] + 1});
            }
        }
    }
}
