/* A plugin for qemu-user. At each getppid() it appends to a file the number of instructions that
   have run since the last. Debian ships no header for plugins, so the few calls are declared here. */

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint64_t Plugin;
typedef struct Block Block;
typedef struct { const char* target; } Emulator; /* the start of qemu_info_t */

size_t qemu_plugin_tb_n_insns(const Block*);
void qemu_plugin_register_vcpu_tb_trans_cb(Plugin, void (*)(Plugin, Block*));
void qemu_plugin_register_vcpu_tb_exec_cb(Block*, void (*)(unsigned, void*), int flags, void*);
void qemu_plugin_register_vcpu_syscall_cb(Plugin, void (*)(Plugin, unsigned, int64_t));

int qemu_plugin_version = INTERFACE_VERSION;

static __thread uint64_t instructions;
static int64_t getppid_number;
static FILE* counts;

static void on_run(unsigned cpu, void* length) { instructions += (uintptr_t)length; }

static void on_translation(Plugin plugin, Block* block) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, (void*)qemu_plugin_tb_n_insns(block));
}

static void on_system_call(Plugin plugin, unsigned cpu, int64_t number) {
    if (number != getppid_number) return;
    fprintf(counts, "%llu\n", (unsigned long long)instructions);
    fflush(counts);
    instructions = 0;
}

/* The one argument is counts=PATH. */
int qemu_plugin_install(Plugin plugin, const Emulator* emulator, int count, char** arguments) {
    if (count != 1 || !(counts = fopen(arguments[0] + strlen("counts="), "a"))) return 1;
    getppid_number = strcmp(emulator->target, "x86_64") == 0 ? 110 : 173;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
    qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call);
    return 0;
}
