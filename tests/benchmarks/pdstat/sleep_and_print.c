/* Prints a row of `-gcutil` each second and does nothing else, which is the least that a poller can cost. */
#include <time.h>
#include <unistd.h>

int main(void) {
    static const char row[] =
        "  0.00  91.03  17.80  68.19  95.89  91.24      8     0.378     0     0.000     2     0.004     "
        "0.382\n";
    while (write(STDOUT_FILENO, row, sizeof row - 1) > 0) {
        nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    }
    return 0;
}
