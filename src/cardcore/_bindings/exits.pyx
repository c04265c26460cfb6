"""Ways out of a process that need neither the interpreter nor the GIL, which may be stuck."""

from libc.stdint cimport intptr_t

cdef extern from *:
    """
    #include <signal.h>
    #ifdef _WIN32
    #define WIN32_LEAN_AND_MEAN
    #include <windows.h>
    #else
    #include <errno.h>
    #include <unistd.h>
    #endif

    static volatile sig_atomic_t signals_seen, status_at_second;

    static void leave(int number) { (void)number; _exit(status_at_second); }

    #ifdef _WIN32
    static PyOS_sighandler_t pythons_handler;

    static void count_signal(int number) {
        if (signals_seen) leave(number);
        signals_seen = 1;
        pythons_handler(number);  /* PyErr_SetInterruptEx would not wake `time.sleep` */
        PyOS_setsig(number, count_signal);  /* Windows forgets a handler once it has run */
    }

    /* When its console is closed, a process lives only until this returns, or for five seconds. */
    static BOOL WINAPI linger(DWORD event) {
        if (event != CTRL_CLOSE_EVENT) return FALSE;
        if (!signals_seen) raise(SIGINT);
        Sleep(INFINITE);
        return TRUE;
    }

    static void forget_seen_signals(void) {
        SetConsoleCtrlHandler(linger, FALSE);
        signals_seen = 0;
    }

    static void watch_signal(int number, int status) {
        status_at_second = status;
        pythons_handler = PyOS_getsig(number);
        PyOS_setsig(number, count_signal);
        SetConsoleCtrlHandler(linger, FALSE);
        SetConsoleCtrlHandler(linger, TRUE);
    }
    #else
    static void count_signal(int number) {
        if (signals_seen == 0) {
            signals_seen = 1;
            PyErr_SetInterruptEx(number);
        } else if (signals_seen == 1) {
            signals_seen = 2;
            /* `timeout` and a closing terminal send two at once, so the first gets a second. */
            PyOS_setsig(SIGALRM, leave);
            alarm(1);
        }
    }

    static void forget_seen_signals(void) {
        if (signals_seen == 2) alarm(0);
        signals_seen = 0;
    }

    static void watch_signal(int number, int status) {
        status_at_second = status;
        PyOS_setsig(number, count_signal);
    }
    #endif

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

    The second ends the process within a second. `signal.signal` must have given it a handler just
    before, and undoes this.
    """
    watch_signal(number, status)


def forget_signals():
    """Count from the first again, and call off the exit."""
    forget_seen_signals()


def exit_with_process(intptr_t sentinel):
    """Wait for the end of the process that has this `multiprocessing` sentinel, and end ours."""
    with nogil:
        leave_after(sentinel)
