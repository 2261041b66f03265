CFLAGS = -std=c11 -O2 -Wall

dedup: dedup.c
	$(CC) $(CFLAGS) -o $@ dedup.c
