/* Prints a row of `-gcutil` each second and does nothing else, which is the least that a poller can cost. */
#include <unistd.h>

int main(void) {
    static const char row[] =
        "  0.00  91.03  17.80  68.19  95.89  91.24      8     0.378     0     0.000     2     0.004     "
        "0.382\n";
    while (write(STDOUT_FILENO, row, sizeof row - 1) > 0) {
        sleep(1); /* NOLINT(concurrency-mt-unsafe): there is one thread */
    }
    return 0;
}
