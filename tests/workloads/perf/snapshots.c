/* Samples itself on arm64, for where perf can't run. It writes what the kernel would: records of
 * its mappings, and samples with a thread, the 33 registers and a copy of the stack. */

#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#define KEPT __attribute__ ((noinline))
#define N_SAMPLES 40
#define COPY_WORDS 2048

enum { RECORD_MMAP = 1, RECORD_SAMPLE = 9, MODE_USER = 2 };

static volatile sig_atomic_t n_taken;
static volatile long sink;
static char *stack_top;

static void
put_record (uint64_t type, const void *body, uint64_t size)
{
  uint64_t header = type | (uint64_t) MODE_USER << 32 | (size + 8) << 48;

  if (write (STDOUT_FILENO, &header, 8) < 0 || write (STDOUT_FILENO, body, size) < 0)
    _exit (1);
}

static void
put_mapping (uint64_t start, uint64_t size, uint64_t offset, const char *path)
{
  uint64_t body[36] = { 1 | (uint64_t) 1 << 32, start, size, offset };

  strncpy ((char *) &body[4], path, 255);
  put_record (RECORD_MMAP, body, sizeof body);
}

static int
put_module (struct dl_phdr_info *module, size_t size, void *program)
{
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW (Phdr) *segment = &module->dlpi_phdr[i];

    if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
      put_mapping (module->dlpi_addr + segment->p_vaddr, segment->p_memsz, segment->p_offset,
                   module->dlpi_name[0] != '\0' ? module->dlpi_name : program);
  }
  return 0;
}

static void
take_sample (int number, siginfo_t *info, void *context)
{
  static uint64_t body[3 + 33 + 1 + COPY_WORDS + 1] = { 0, 1 | (uint64_t) 1 << 32, 2 };
  uint64_t *registers = &body[3], *copy = &body[3 + 33 + 1];

  /* x0 to x30, sp and pc follow the fault address. */
  memcpy (registers, (uint64_t *) &((ucontext_t *) context)->uc_mcontext + 1,
          33 * sizeof *registers);

  char *stack = stack_top - ((uintptr_t) stack_top - registers[31]);
  uint64_t used = stack_top - stack;

  body[0] = registers[32];
  copy[-1] = COPY_WORDS * sizeof *copy;
  copy[COPY_WORDS] = used < copy[-1] ? used : copy[-1];
  memcpy (copy, stack, copy[COPY_WORDS]);
  put_record (RECORD_SAMPLE, body, sizeof body);
  n_taken++;
}

KEPT static long
leaf (long value)
{
  return value * 31 + sink;
}

KEPT static int
compare (const void *a, const void *b)
{
  return (int) (leaf (*(const long *) a) - leaf (*(const long *) b)) +
         (int) (sysconf (_SC_PAGESIZE) & 1);
}

KEPT static void
sort_until_sampled (void)
{
  struct itimerval often = { { 0, 1000 }, { 0, 1000 } }, never = { 0 };
  long values[16];

  setitimer (ITIMER_PROF, &often, NULL);
  for (n_taken = 0; n_taken < N_SAMPLES;) {
    for (int i = 0; i < 16; i++)
      values[i] = i * 7 % 16;
    qsort (values, 16, sizeof *values, compare);
  }
  setitimer (ITIMER_PROF, &never, NULL);
}

KEPT static void
handler (int number)
{
  /* The emulator's signal trampoline is on a page of its own. */
  put_mapping (((uintptr_t) __builtin_return_address (0) & ~(uintptr_t) 0xfff) - 8, 4096, 0,
               "[vdso]");
  sort_until_sampled ();
  sink++;
}

int
main (int argc, char **argv)
{
  struct sigaction action = { .sa_sigaction = take_sample, .sa_flags = SA_SIGINFO };

  stack_top = (char *) argv;
  dl_iterate_phdr (put_module, argv[0]);
  sigaction (SIGPROF, &action, NULL);
  sort_until_sampled ();
  signal (SIGUSR1, handler);
  raise (SIGUSR1);
  return 0;
}
