#include "base/parallel.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct Work {
    size_t count;
    atomic_size_t next_index;
    atomic_uint next_thread;
    void (*job)(size_t, unsigned, void *);
    void *context;
} Work;

static void take_jobs(Work *work, unsigned thread) {
    for (size_t index; (index = work->next_index++) < work->count;)
        work->job(index, thread, work->context);
}

static void *worker_main(void *data) {
    Work *work = data;
    take_jobs(work, ++work->next_thread);
    return NULL;
}

void parallel_for(size_t count, unsigned threads, void (*job)(size_t index, unsigned thread, void *context),
                  void *context) {
    Work work = {.count = count, .job = job, .context = context};
    g_autoptr(GPtrArray) workers = g_ptr_array_new();
    while (workers->len + 1 < MIN(threads, count))
        g_ptr_array_add(workers, g_thread_new("worker", worker_main, &work));
    take_jobs(&work, 0);
    for (guint i = 0; i < workers->len; i++)
        g_thread_join(workers->pdata[i]);
}
