/* The system's threads: how much stack the running one has left, and new ones with plenty.
   CPython's own would get whatever `threading.stack_size` was last set to. */
#ifndef CARDCORE_THREADS_H
#define CARDCORE_THREADS_H

#include <stddef.h>
#include <stdint.h>
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>
#else
#include <pthread.h>
#endif

/* The deepest search and the largest block of worlds each need less than half of this. */
#define CARDCORE_STACK_NEEDED ((size_t)384 << 10)
#define CARDCORE_STACK_GIVEN ((size_t)4 << 20)

/* The lowest address of this thread's stack, or 1 where the system does not tell. */
static uintptr_t cardcore_stack_end(void) {
#if defined(_WIN32)
    ULONG_PTR end, start;
    GetCurrentThreadStackLimits(&end, &start);
    return end;
#elif defined(__APPLE__)
    pthread_t self = pthread_self();
    return (uintptr_t)pthread_get_stackaddr_np(self) - pthread_get_stacksize_np(self);
#elif defined(__linux__)
    pthread_attr_t attributes;
    void *end = (void *)1;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &end, &size);
        pthread_attr_destroy(&attributes);
    }
    return (uintptr_t)end;
#else
    return 1;
#endif
}

static int cardcore_stack_is_short(void) {
    static __thread uintptr_t end;
    if (end == 0) end = cardcore_stack_end();
    return (uintptr_t)__builtin_frame_address(0) - end < CARDCORE_STACK_NEEDED;
}

/* A thread must stay at one address from its start, which returns 0 if it worked, to its join. */
#ifdef _WIN32
typedef struct {
    HANDLE handle;
    void *(*run)(void *);
    void *argument;
} cardcore_thread;

static unsigned __stdcall cardcore_run_thread(void *address) {
    cardcore_thread *thread = address;
    thread->run(thread->argument);
    return 0;
}

static int cardcore_start_thread(cardcore_thread *thread, void *(*run)(void *), void *argument) {
    thread->run = run;
    thread->argument = argument;
    thread->handle = (HANDLE)_beginthreadex(NULL, CARDCORE_STACK_GIVEN, cardcore_run_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle == NULL;
}

static void cardcore_join_thread(cardcore_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}
#else
typedef pthread_t cardcore_thread;

/* The stacks that pthread_create gives by itself can be as small as 128 KiB. */
static int cardcore_start_thread(cardcore_thread *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error) return error;
    error = pthread_attr_setstacksize(&attributes, CARDCORE_STACK_GIVEN);
    if (!error) error = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error;
}

static void cardcore_join_thread(cardcore_thread *thread) { pthread_join(*thread, NULL); }
#endif

#endif
