#include "query/names/purposes.h"

#include "query/names/names.h"
#include "query/names/runtimes.h"

#include <glib/gi18n.h>

/* Patterns have a comma after each. One is a whole public name, or a start followed by "*". */
typedef struct {
  IsoPurpose purpose;
  const char *patterns;
} Patterns;

static const Patterns reserved[] = {
  { ISO_PURPOSE_ALLOCATION,
    "malloc,calloc,realloc,reallocarray,free,cfree,memalign,posix_memalign,aligned_alloc,"
    "int_malloc,int_free*,int_realloc,malloc_consolidate,operator new*,operator delete*,"
    "je_malloc,je_calloc,je_realloc,je_free,tc_malloc,tc_free,tc_new*,tc_delete*,mi_malloc,"
    "mi_free,rust_alloc*,rust_dealloc,rust_realloc," },
  { ISO_PURPOSE_COPYING, "memcpy,memmove,mempcpy,wmemcpy,strcpy,stpcpy,strncpy,strcat," },
  { ISO_PURPOSE_TRACING, "mcount,fentry__,cyg_profile_func_*," },
};

static const Patterns of_libraries[] = {
  { ISO_PURPOSE_ALLOCATION,
    "strdup,strndup,g_malloc*,g_realloc*,g_free,g_slice_*,cv::fastMalloc,cv::fastFree,"
    "cv::Mat::create,cv::Mat::deallocate,cv::Mat::release,cv::Mat::~Mat,cv::StdMatAllocator::*,"
    "std::allocator<…>::allocate,std::allocator<…>::deallocate,std::_Vector_base<…>::_M_allocate,"
    "std::_Vector_base<…>::_M_deallocate,std::_Vector_base<…>::_Vector_base,"
    "std::_Vector_base<…>::~_Vector_base," },
  { ISO_PURPOSE_COPYING, "cv::Mat::clone,cv::Mat::copyTo,std::copy<…>,std::copy_n<…>," },
  { ISO_PURPOSE_MATH,
    "pow,powf,exp,expf,exp2,exp2f,log,logf,log2,log2f,log10,log10f,sin,sinf,cos,cosf,sincos,"
    "sincosf,tan,tanf,tanh,tanhf,atan,atanf,atan2,atan2f,asin,acos,hypot,hypotf,fmod,fmodf," },
  { ISO_PURPOSE_LOCK,
    "pthread_mutex_lock*,pthread_mutex_unlock*,pthread_mutex_timedlock,pthread_mutex_clocklock*,"
    "pthread_rwlock_*,lll_lock_w*,mtx_lock,mtx_unlock,g_mutex_lock*,g_mutex_unlock*,"
    "std::mutex::lock,std::mutex::unlock,std::lock_guard<…>::*,GOMP_critical_*,GOMP_atomic_*,"
    "omp_set_lock,omp_unset_lock,kmpc_critical*,kmpc_end_critical,kmpc_atomic_*," },
  { ISO_PURPOSE_SPINNING, "pthread_spin_lock,sched_yield,thrd_yield,std::this_thread::yield," },
  { ISO_PURPOSE_TRACING, "cv::utils::trace::*,itt_*," },
  { ISO_PURPOSE_SLEEP, "sleep,usleep,nanosleep,clock_nanosleep,thrd_sleep,g_usleep,"
                       "std::this_thread::sleep_*," },
  { ISO_PURPOSE_FILE,
    "read,write,readv,writev,pread*,pwrite*,fsync,fdatasync,sync,syncfs,sync_file_range,msync,"
    "open,open64,openat*,close,unlink*,rename*,fread*,fwrite*,fgets*,fputs*,puts,fflush*,fclose,"
    "fopen*,getline,getdelim,printf*,fprintf*,vfprintf*,IO_*," },
  { ISO_PURPOSE_SOCKET, "recv,recvfrom,recvmsg,recvmmsg,send,sendto,sendmsg,sendmmsg,accept,"
                        "accept4,connect,getaddrinfo," },
  { ISO_PURPOSE_EVENT, "poll,ppoll,select,pselect,epoll_wait,epoll_pwait*,pause,sigsuspend,"
                       "sigwait*,sigtimedwait," },
  { ISO_PURPOSE_THREAD, "pthread_cond_*,pthread_join,pthread_clockjoin*,pthread_barrier_wait,sem_*,"
                        "new_sem_wait*,semop,semtimedop,cnd_*,thrd_join,g_cond_wait*,"
                        "std::thread::join,std::condition_variable::*,std::future<…>::*," },
  { ISO_PURPOSE_SLEEP, "runtime.usleep*," },
  { ISO_PURPOSE_FILE, "syscall.Fsync,syscall.Fdatasync," },
  { ISO_PURPOSE_EVENT, "runtime.epollwait*,runtime.netpoll," },
  { ISO_PURPOSE_THREAD, "runtime.notesleep,runtime.notetsleep*,runtime.futexsleep," },
  { ISO_PURPOSE_PROCESS, "wait,wait3,wait4,waitpid,waitid,system,pclose," },
};

static const Patterns of_kernel[] = {
  { ISO_PURPOSE_PAGE_FAULT, "asm_exc_page_fault,exc_page_fault,page_fault,async_page_fault,"
                            "do_page_fault,handle_mm_fault,el0_da,do_mem_abort," },
  { ISO_PURPOSE_INTERRUPT,
    "asm_sysvec_*,sysvec_*,asm_common_interrupt,common_interrupt,asm_exc_nmi,ret_from_intr,"
    "apic_timer_interrupt,reschedule_interrupt,call_function_*,el0t_64_irq*,el0_irq*,"
    "el1h_64_irq*,el1_irq," },
  { ISO_PURPOSE_FILE, "filemap_fault,filemap_map_pages,do_read_fault,io_schedule*," },
  { ISO_PURPOSE_SOCKET, "sock_read_iter,sock_write_iter,sock_recvmsg,sock_sendmsg," },
};

static const Patterns of_modules[] = {
  { ISO_PURPOSE_MATH, "libm.so*,libm-*,libmvec*," },
  { ISO_PURPOSE_ALLOCATION, "libjemalloc*,libtcmalloc*,libmimalloc*,libtbbmalloc*," },
};

static const Patterns containers[] = {
  { ISO_PURPOSE_COPYING, "vector,basic_string,deque,list,map,set,multimap,unordered_map,"
                         "unordered_set,valarray," },
};

/* What glibc puts before and after the names of its functions. */
static const char *const prefixes[] = {
  "GI_", "libc_", "ieee754_", "IO_new_", "isoc99_", "isoc23_"
};
static const char *const suffixes[] = { "@",        "_avx",        "_evex",    "_sse2", "_ssse3",
                                        "_fma",     "_erms",       "_generic", "_chk",  "_finite",
                                        "_usercnt", "_l_internal", "_internal" };

/* Of its many functions that start with "_IO_", these are public without that. */
static const char *const streams[] = { "IO_fread", "IO_fwrite", "IO_fgets",    "IO_fputs",
                                       "IO_puts",  "IO_fflush", "IO_getdelim", NULL };

/* A public function that ends by jumping to one of these has left the stack. */
static const char *const continuations[][2] = {
  { "__tz_convert", "localtime or gmtime" },
  { "__pthread_clockjoin_ex", "pthread_join" },
  { "__new_sem_wait_slow64", "sem_wait" },
  { "_int_free", "free" },
};

/* No program writes the namespaces in which libstdc++ and libc++ keep their versions apart. */
static char *
shorten (const char *name)
{
  g_autofree char *shortened = iso_name_shorten (name, ISO_NAME_NO_TEMPLATES);
  GString *text = g_string_new (shortened);

  g_string_replace (text, "std::__cxx11::", "std::", 0);
  g_string_replace (text, "std::__1::", "std::", 0);
  return g_string_free (text, FALSE);
}

char *
iso_public_name (const char *name)
{
  g_autofree char *whole = shorten (name);
  char *start = whole + strspn (whole, "_");
  bool inner = start != whole;

  /* Programs call the vector intrinsics by those very names. */
  if (strstr (whole, "::") != NULL || *start == '\0' || g_str_has_prefix (whole, "_mm"))
    return g_steal_pointer (&whole);
  for (gsize i = 0; inner && i < G_N_ELEMENTS (continuations); i++) {
    if (g_str_equal (whole, continuations[i][0]))
      return g_strdup (continuations[i][1]);
  }
  for (gsize i = 0; inner && i < G_N_ELEMENTS (prefixes); i++) {
    if (g_str_has_prefix (start, prefixes[i]))
      start += strlen (prefixes[i]) + strspn (start + strlen (prefixes[i]), "_");
  }
  for (gsize i = 0; i < (inner ? G_N_ELEMENTS (suffixes) : 1); i++) {
    char *suffix = strstr (start, suffixes[i]);

    if (suffix != NULL && suffix != start)
      *suffix = '\0';
  }
  return g_strdup (inner && g_strv_contains (streams, start) ? start + strlen ("IO_") : start);
}

static bool
fits_any (const char *name, const char *patterns)
{
  for (const char *pattern = patterns; *pattern != '\0'; pattern = strchr (pattern, ',') + 1) {
    gsize n = 0;

    while (name[n] != '\0' && pattern[n] == name[n] && pattern[n] != ',')
      n++;
    if (pattern[n] == '*' || (pattern[n] == ',' && name[n] == '\0'))
      return true;
  }
  return false;
}

static IsoPurpose
look_up (const Patterns *table, gsize n_rows, const char *name)
{
  for (gsize i = 0; i < n_rows; i++) {
    if (fits_any (name, table[i].patterns))
      return table[i].purpose;
  }
  return ISO_PURPOSE_NONE;
}

#define LOOK_UP(table, name) look_up (table, G_N_ELEMENTS (table), name)

/* As in "std::vector<int>::vector(std::vector<int> const&)", or its operator=. */
static bool
copies_container (const char *name)
{
  if (!g_str_has_prefix (name, "std::") || !g_str_has_suffix (name, "> const&)"))
    return false;

  g_autofree char *scope = iso_name_scope (name);
  g_autofree char *method = iso_name_shorten (name, ISO_NAME_NO_SCOPE);
  g_autofree char *argument = NULL;
  const char *class = strrchr (scope, ':');

  scope[strcspn (scope, "<")] = '\0';
  argument = g_strconcat ("(", scope, "<", NULL);
  return class != NULL && LOOK_UP (containers, class + 1) != ISO_PURPOSE_NONE &&
         (g_str_equal (method, class + 1) || g_str_equal (method, "operator=")) &&
         strstr (name, argument) != NULL;
}

IsoPurpose
iso_function_purpose (const IsoProfile *profile, IsoFunctionId id, bool own)
{
  const IsoFunction *function = &profile->functions.data[id];
  const char *name = iso_function_name (profile, id);

  if (profile->modules.data[function->module].kind == ISO_MODULE_KERNEL)
    return LOOK_UP (of_kernel, name);

  g_autofree char *public = iso_public_name (name);
  IsoPurpose purpose = LOOK_UP (reserved, public);

  /* Where a format has names alone, all code passes for the user's. */
  if (purpose != ISO_PURPOSE_NONE || (own && (function->module != 0 || function->file != 0)))
    return purpose;
  if (copies_container (name))
    return ISO_PURPOSE_COPYING;
  purpose = LOOK_UP (of_libraries, public);
  if (own)
    return purpose == ISO_PURPOSE_MATH && strchr (name, '(') != NULL ? ISO_PURPOSE_NONE : purpose;
  return purpose != ISO_PURPOSE_NONE
             ? purpose
             : LOOK_UP (of_modules,
                        iso_path_last_part (iso_module_path (profile, function->module)));
}

bool
iso_function_is_interrupt (const IsoProfile *profile, IsoFunctionId id)
{
  return profile->modules.data[profile->functions.data[id].module].kind == ISO_MODULE_KERNEL &&
         iso_function_purpose (profile, id, false) == ISO_PURPOSE_INTERRUPT;
}

static bool
is_page_fault (const IsoProfile *profile, IsoFunctionId id)
{
  return profile->modules.data[profile->functions.data[id].module].kind == ISO_MODULE_KERNEL &&
         iso_function_purpose (profile, id, false) == ISO_PURPOSE_PAGE_FAULT;
}

const char *
iso_name_of_call (const IsoProfile *profile, IsoFunctionId function)
{
  const char *name = iso_function_name (profile, function);
  const char *path = iso_module_path (profile, profile->functions.data[function].module);

  if (iso_function_starts_loader (profile, function))
    return _ ("[dynamic loader]");
  if (is_page_fault (profile, function))
    return _ ("[page faults]");
  if (*name != '_' || strchr (name, '@') != NULL ||
      !fits_any (iso_path_last_part (path), "libc.so*,libc-2*,libm.so*,libm-2*,"))
    return name;

  g_autofree char *public = iso_public_name (name);

  /* Underscores alone may be a part of the public name. */
  return g_str_equal (public, name + strspn (name, "_")) ? name : g_intern_string (public);
}

const char *
iso_function_tag (const IsoProfile *profile, IsoFunctionId function)
{
  const char *call = iso_name_of_call (profile, function);

  if (call == iso_function_name (profile, function) || is_page_fault (profile, function))
    return NULL;
  if (iso_function_starts_loader (profile, function))
    return _ ("dynamic loader");

  /* Translators: after the C library's inner name for a function, the one that programs call. */
  g_autofree char *tag = g_strdup_printf (_ ("for %s"), call);

  return g_intern_string (tag);
}

bool
iso_function_is_futex (const IsoProfile *profile, IsoFunctionId id)
{
  return profile->modules.data[profile->functions.data[id].module].kind == ISO_MODULE_KERNEL &&
         g_str_has_suffix (iso_function_name (profile, id), "sys_futex");
}

IsoPurpose
iso_purpose_refine (IsoPurpose outer, IsoPurpose inner)
{
  bool says_more = outer == ISO_PURPOSE_NONE ||
                   (outer == ISO_PURPOSE_COPYING && inner == ISO_PURPOSE_PAGE_FAULT) ||
                   (outer == ISO_PURPOSE_PAGE_FAULT && inner == ISO_PURPOSE_FILE) ||
                   (outer == ISO_PURPOSE_FILE && inner == ISO_PURPOSE_SOCKET);

  return says_more ? inner : outer;
}

bool
iso_name_wraps_allocator (const char *name)
{
  g_autofree char *bare = iso_name_shorten (name, ISO_NAME_NO_SCOPE);
  g_autofree char *lower = g_ascii_strdown (bare, -1);
  const char *last_free = g_strrstr (lower, "free");

  return strstr (lower, "alloc") != NULL || g_str_equal (lower, "release") ||
         (last_free != NULL && last_free[4 + strspn (last_free + 4, "_")] == '\0');
}

bool
iso_name_gives_back (const char *name)
{
  static const char *const words[] = { "free",    "Free",   "delete", "dealloc",
                                       "release", "unlock", "::~",    "_end" };
  gsize n = 0;

  while (n < G_N_ELEMENTS (words) && strstr (name, words[n]) == NULL)
    n++;
  return n < G_N_ELEMENTS (words);
}
