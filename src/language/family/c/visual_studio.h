/* The functions of Visual Studio's C library that have a plain meaning elsewhere. */
#ifndef GRADEKIT_VISUAL_STUDIO_H
#define GRADEKIT_VISUAL_STUDIO_H
#pragma GCC system_header
#include <stdarg.h>
#include <stdio.h>

/* As fscanf, except that the size of the buffer follows each %s, %c and %[. So the format is
   taken apart, and each conversion is scanned alone. */
static inline int gradekit_vfscanf_s(FILE *stream, const char *format, va_list arguments) {
    int assigned = 0, result = 1;
    while (*format && result == 1) {
        char piece[512];
        unsigned length = 0;
        const char *end = format, *conversion = 0;
        while (*end && !conversion) {
            if (*end++ != '%') continue;
            int discards = *end == '*' || *end == '%';
            end += __builtin_strspn(end, "*0123456789hlLjzt");
            if (!discards) conversion = end;
            if (*end == '[') {
                end += end[1] == '^' ? 2 : 1;
                if (*end) end += 1 + __builtin_strcspn(end + 1, "]");
            }
            if (*end) end++;
        }
        while (format < end && length + 1 < sizeof piece) piece[length++] = *format++;
        piece[length] = 0;
        result = fscanf(stream, piece, conversion ? va_arg(arguments, void *) : 0);
        if (conversion && result == 1) assigned++;
        if (conversion && (*conversion == 's' || *conversion == 'c' || *conversion == '[')) (void)va_arg(arguments, unsigned);
    }
    return result == EOF && assigned == 0 ? EOF : assigned;
}

static inline int gradekit_fscanf_s(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int assigned = gradekit_vfscanf_s(stream, format, arguments);
    va_end(arguments);
    return assigned;
}

#if !defined __STRICT_ANSI__ || defined _GNU_SOURCE
static inline int gradekit_sscanf_s(const char *text, const char *format, ...) {
    FILE *stream = fmemopen((void *)text, __builtin_strlen(text), "r");
    if (!stream) return EOF;
    va_list arguments;
    va_start(arguments, format);
    int assigned = gradekit_vfscanf_s(stream, format, arguments);
    va_end(arguments);
    fclose(stream);
    return assigned;
}
#define sscanf_s gradekit_sscanf_s
#endif

#ifdef __cplusplus
template <class... Values> int gradekit_sprintf_s(char *target, size_t size, const char *format, Values... values) {
    return snprintf(target, size, format, values...);
}
template <size_t size, class... Values> int gradekit_sprintf_s(char (&target)[size], const char *format, Values... values) {
    return snprintf(target, size, format, values...);
}
#define sprintf_s gradekit_sprintf_s
#else
#define sprintf_s snprintf
#endif

static inline char *gradekit_gets_s(char *line, size_t size) {
    if (!fgets(line, (int)size, stdin)) return 0;
    size_t length = __builtin_strcspn(line, "\n");
    /* A line that just fills the buffer leaves its line feed unread. */
    if (!line[length]) {
        int next = getchar();
        if (next != '\n') ungetc(next, stdin);
    }
    line[length] = 0;
    return line;
}

#define GRADEKIT_SECOND(first, second, ...) second
#define GRADEKIT_THIRD(first, second, third, ...) third
#define scanf_s(...) gradekit_fscanf_s(stdin, __VA_ARGS__)
#define fscanf_s gradekit_fscanf_s
#define printf_s printf
#define fprintf_s fprintf
#define gets_s(line, ...) gradekit_gets_s(line, GRADEKIT_SECOND(line, ##__VA_ARGS__, sizeof(line), 0))
#define strcpy_s(target, ...) (__builtin_strcpy(target, GRADEKIT_THIRD(target, ##__VA_ARGS__, __VA_ARGS__, 0)), 0)
#define strcat_s(target, ...) (__builtin_strcat(target, GRADEKIT_THIRD(target, ##__VA_ARGS__, __VA_ARGS__, 0)), 0)
#define fopen_s(opened, path, mode) (!(*(opened) = fopen(path, mode)))
#define freopen_s(opened, path, mode, stream) (!(*(opened) = freopen(path, mode, stream)))
#define __int64 long long
#define _tmain main
#define _TCHAR char
#endif
