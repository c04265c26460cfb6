"""Ways out of a process that need neither the interpreter nor the GIL, which may be stuck."""

from libc.stdint cimport intptr_t

cdef extern from *:
    """
    #include <signal.h>
    #ifdef _WIN32
    #include <windows.h>
    #else
    #include <errno.h>
    #include <unistd.h>
    #endif

    static volatile sig_atomic_t signals_seen, status_at_second;

    static void leave(int number) { (void)number; _exit(status_at_second); }

    static void count_signal(int number) {
        PyOS_setsig(number, count_signal);  /* Windows forgets a handler once it has run */
        if (signals_seen == 0) {
            signals_seen = 1;
            PyErr_SetInterruptEx(number);
        } else if (signals_seen == 1) {
            signals_seen = 2;
    #ifdef _WIN32
            leave(number);
    #else
            /* `timeout` and a closing terminal send two at once, so the first gets a second. */
            PyOS_setsig(SIGALRM, leave);
            alarm(1);
    #endif
        }
    }

    static void watch_signal(int number, int status) {
        status_at_second = status;
        PyOS_setsig(number, count_signal);
    }

    static void forget_seen_signals(void) {
    #ifndef _WIN32
        if (signals_seen == 2) alarm(0);
    #endif
        signals_seen = 0;
    }

    static void leave_after(intptr_t sentinel) {
    #ifdef _WIN32
        WaitForSingleObject((HANDLE)sentinel, INFINITE);
    #else
        char byte;
        while (read((int)sentinel, &byte, 1) < 0 && errno == EINTR) {}
    #endif
        _exit(1);
    }
    """
    void watch_signal(int number, int status)
    void forget_seen_signals()
    void leave_after(intptr_t sentinel) nogil


def exit_at_second_signal(int number, int status):
    """Pass only the first of the signals that are named so to its Python handler.

    The second ends the process within a second. `signal.signal` undoes this.
    """
    watch_signal(number, status)


def forget_signals():
    """Count from the first again, and call off the exit."""
    forget_seen_signals()


def exit_with_process(intptr_t sentinel):
    """Wait for the end of the process that has this `multiprocessing` sentinel, and end ours."""
    with nogil:
        leave_after(sentinel)
