/* How much stack the running thread has left, and threads with plenty. */
#ifndef CARDCORE_STACK_H
#define CARDCORE_STACK_H

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

/* The deepest search and the largest block of worlds each need less than half of this. */
#define CARDCORE_STACK_NEEDED ((size_t)384 << 10)
#define CARDCORE_STACK_GIVEN ((size_t)4 << 20)

/* The lowest address of this thread's stack, or 1 where the system does not tell. */
static uintptr_t cardcore_stack_end(void) {
#if defined(__APPLE__)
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

/* Like pthread_create, whose own stacks can be as small as 128 KiB. */
static int cardcore_start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error) return error;
    error = pthread_attr_setstacksize(&attributes, CARDCORE_STACK_GIVEN);
    if (!error) error = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error;
}

#endif
