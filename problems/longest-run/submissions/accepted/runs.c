int longest_run(const int *values, int count) {
    int longest = 0, run = 0;
    for (int i = 0; i < count; i++) {
        run = i > 0 && values[i] == values[i - 1] ? run + 1 : 1;
        if (run > longest) longest = run;
    }
    return longest;
}
