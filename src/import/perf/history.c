#include "import/perf/history.h"

#include "native/ranges.h"

/* Only a generation that maps code of its own counts, so real chains are far shorter. */
#define MAX_GENERATIONS 256

/* During an exec the kernel maps the program and the dynamic linker, and then the vdso. */
#define MAPPINGS_BY_EXEC 2

static IsoPerfTurns *
find_turns (const IsoPerfSuccession *succession, guint32 key)
{
  guint32 id = iso_id_map_get (&succession->index, key);

  return id != 0 ? &succession->turns.data[id - 1] : NULL;
}

static guint32
latest (const IsoPerfSuccession *succession, guint32 key)
{
  const IsoPerfTurns *turns = find_turns (succession, key);

  return turns != NULL ? iso_vector_last (turns).id : 0;
}

static void
succeed (IsoPerfSuccession *succession, guint32 key, IsoPerfMoment moment, guint32 id)
{
  guint32 *index = iso_id_map_place (&succession->index, key);

  if (*index == 0) {
    iso_vector_extend (&succession->turns, succession->turns.len + 1);
    *index = succession->turns.len;

    /* A sample can come just before the record of its thread's birth. */
    moment = 0;
  }
  iso_vector_push (&succession->turns.data[*index - 1], (IsoPerfTurn){ moment, id });
}

guint32
iso_perf_succession_find (const IsoPerfSuccession *succession, guint32 key, IsoPerfMoment moment,
                          IsoPerfPeriod *valid)
{
  const IsoPerfTurns *turns = find_turns (succession, key);

  if (turns == NULL)
    return 0;

  gsize n = iso_vector_count_starts (turns, moment);

  valid->from = MAX (valid->from, turns->data[n - 1].from);
  if (n < turns->len)
    valid->until = MIN (valid->until, turns->data[n].from);
  return turns->data[n - 1].id;
}

static IsoPerfSpace *
add_space (IsoPerfHistory *history, const IsoPerfChange *change, guint32 parent)
{
  const IsoPerfSpace *source = &history->spaces.data[parent];
  guint32 previous = latest (&history->processes, change->pid);
  IsoPerfSpace space = { .pid = change->pid,
                         .parent = parent,
                         .n_threads = 1,
                         .inherited_at = change->moment,
                         .inherits_until = G_MAXUINT64 };

  if (source->map.mappings.len == 0 && !source->executing) {
    space.parent = source->parent;
    space.inherited_at = source->inherited_at;
  }
  if (previous != 0 && history->spaces.data[previous].ended_at == 0)
    history->spaces.data[previous].ended_at = change->moment;
  succeed (&history->processes, change->pid, change->moment, history->spaces.len);
  iso_vector_push (&history->spaces, space);
  return &iso_vector_last (&history->spaces);
}

static IsoPerfSpace *
get_space (IsoPerfHistory *history, const IsoPerfChange *change)
{
  guint32 space = change->kind == ISO_PERF_CHANGE_MAP_KERNEL
                      ? ISO_PERF_KERNEL_SPACE
                      : latest (&history->processes, change->pid);

  return space != 0 ? &history->spaces.data[space] : add_space (history, change, ISO_PERF_NO_SPACE);
}

static void
replay_map (IsoPerfHistory *history, const IsoPerfChange *change)
{
  IsoPerfSpace *space = get_space (history, change);

  /* Until the new program starts, a sample's user registers are those of the old one. */
  if (space->executing &&
      (change->kind == ISO_PERF_CHANGE_MAP_VDSO || space->map.mappings.len >= MAPPINGS_BY_EXEC)) {
    space->executing = false;
    space->inherits_until = change->moment;
  }
  iso_vector_push (&space->map.mappings,
                   (IsoPerfMapping){ change->start, change->end, change->offset, change->moment,
                                     change->subject });
}

static void
end_life (IsoPerfHistory *history, const IsoPerfChange *change)
{
  guint32 life = latest (&history->threads, change->tid);

  if (life != 0 && history->lives.data[life].ended_at == 0)
    history->lives.data[life].ended_at = change->moment;
}

static void
set_arguments (IsoPerfLife *life, GRefString *arguments)
{
  g_clear_pointer (&life->arguments, g_ref_string_release);
  life->arguments = arguments != NULL ? g_ref_string_acquire (arguments) : NULL;
}

static IsoPerfLife *
add_life (IsoPerfHistory *history, const IsoPerfChange *change)
{
  end_life (history, change);
  succeed (&history->threads, change->tid, change->moment, history->lives.len);
  iso_vector_push (&history->lives,
                   (IsoPerfLife){ .leader = latest (&history->threads, change->pid),
                                  .pid = change->pid,
                                  .parent_pid = change->parent_pid,
                                  .born = change->moment });
  return &iso_vector_last (&history->lives);
}

static void
replay_rename (IsoPerfHistory *history, const IsoPerfChange *change)
{
  guint32 life = latest (&history->threads, change->tid);

  if (life == 0 && change->tid != change->pid)
    get_space (history, change)->n_threads++;
  IsoPerfLife *named = life != 0 ? &history->lives.data[life] : add_life (history, change);

  /* perf lists the threads that it finds running at moment 0, first under their parents' names. */
  if (named->name != 0 && change->moment > 0) {
    iso_vector_push (&named->names, (IsoPerfFormerName){ change->moment, named->name });
    if (change->kind == ISO_PERF_CHANGE_EXEC)
      iso_vector_push (&named->programs, iso_vector_last (&named->names));
  }
  named->name = change->subject;
  if (change->kind == ISO_PERF_CHANGE_EXEC || change->arguments != NULL)
    set_arguments (named, change->arguments);
  if (change->kind != ISO_PERF_CHANGE_EXEC)
    return;

  /* Another thread's exec ends the first, and takes its id. */
  named->ended_at = 0;
  add_space (history, change, latest (&history->processes, change->pid))->executing = true;
  if (history->first_program == 0)
    history->first_program = change->subject;
  if (history->first_exec == 0)
    history->first_exec = change->moment;
}

static void
replay_fork (IsoPerfHistory *history, const IsoPerfChange *change)
{
  IsoStringId name = history->lives.data[latest (&history->threads, change->parent_tid)].name;
  bool found = change->kind == ISO_PERF_CHANGE_FOUND;
  GRefString *arguments =
      change->arguments != NULL || found
          ? change->arguments
          : history->lives.data[latest (&history->threads, change->parent_pid)].arguments;

  if (found && latest (&history->threads, change->tid) != 0)
    return;
  add_life (history, change)->name = name;
  set_arguments (&iso_vector_last (&history->lives), arguments);
  if (!found && change->pid != change->parent_pid)
    add_space (history, change, latest (&history->processes, change->parent_pid));
  else if (change->tid != change->pid)
    get_space (history, change)->n_threads++;
}

static void
replay_exit (IsoPerfHistory *history, const IsoPerfChange *change)
{
  IsoPerfSpace *space = &history->spaces.data[latest (&history->processes, change->pid)];

  end_life (history, change);
  if (space->n_threads > 0 && --space->n_threads == 0)
    space->ended_at = change->moment;
}

void
iso_perf_history_replay (IsoPerfHistory *history, IsoPerfMoment until)
{
  gsize n = 0;

  iso_vector_extend (&history->spaces, ISO_PERF_KERNEL_SPACE + 1);
  iso_vector_extend (&history->lives, 1);
  iso_vector_sort_starts (&history->changes);
  for (; n < history->changes.len && history->changes.data[n].moment <= until; n++) {
    IsoPerfChange *change = &history->changes.data[n];

    history->replayed_until = change->moment = MAX (change->moment, history->replayed_until);
    if (change->kind == ISO_PERF_CHANGE_RENAME || change->kind == ISO_PERF_CHANGE_EXEC)
      replay_rename (history, change);
    else if (change->kind == ISO_PERF_CHANGE_FORK || change->kind == ISO_PERF_CHANGE_FOUND)
      replay_fork (history, change);
    else if (change->kind == ISO_PERF_CHANGE_EXIT)
      replay_exit (history, change);
    else
      replay_map (history, change);
    g_clear_pointer (&change->arguments, g_ref_string_release);
  }
  history->changes.len -= n;
  if (history->changes.len == 0)
    iso_vector_free (&history->changes);
  else
    memmove (history->changes.data, history->changes.data + n,
             history->changes.len * sizeof *history->changes.data);
  for (gsize i = 0; n > 0 && i < history->spaces.len; i++)
    iso_perf_address_map_finish (&history->spaces.data[i].map);
}

guint32
iso_perf_history_find_parent (const IsoPerfHistory *history, guint32 leader)
{
  const IsoPerfLife *life = &history->lives.data[leader];
  IsoPerfPeriod valid = ISO_PERF_ALWAYS;

  return life->parent_pid != 0
             ? iso_perf_succession_find (&history->threads, life->parent_pid, life->born, &valid)
             : 0;
}

const IsoPerfMapping *
iso_perf_history_find_mapping (const IsoPerfHistory *history, guint32 space_id, guint64 address,
                               IsoPerfMoment moment, IsoPerfPeriod *valid)
{
  IsoPerfPeriod in_ancestor = ISO_PERF_ALWAYS;

  for (int i = 0; i < MAX_GENERATIONS && space_id != ISO_PERF_NO_SPACE; i++) {
    const IsoPerfSpace *space = &history->spaces.data[space_id];
    const IsoPerfMapping *mapping = iso_perf_address_map_find (&space->map, address, moment, valid);

    if (mapping != NULL)
      return mapping;
    if (moment >= space->inherits_until) {
      valid->from = MAX (valid->from, space->inherits_until);
      break;
    }
    valid->until = MIN (valid->until, space->inherits_until);
    valid = &in_ancestor;
    moment = space->inherited_at;
    space_id = space->parent;
  }
  return NULL;
}

static void
clear_succession (IsoPerfSuccession *succession)
{
  for (gsize i = 0; i < succession->turns.len; i++)
    iso_vector_free (&succession->turns.data[i]);
  iso_vector_free (&succession->turns);
  iso_id_map_clear (&succession->index);
}

void
iso_perf_succession_renumber (IsoPerfSuccession *succession, const guint32 *map)
{
  IsoPerfSuccession old = *succession;

  *succession = (IsoPerfSuccession){ 0 };
  for (const IsoIdMapSlot *slot = old.index.slots;
       slot != NULL && slot < old.index.slots + old.index.n_slots; slot++) {
    const IsoPerfTurns *turns = slot->id != 0 ? &old.turns.data[slot->id - 1] : NULL;

    for (gsize i = 0; turns != NULL && i < turns->len; i++) {
      if (map[turns->data[i].id] != 0)
        succeed (succession, slot->key_low, turns->data[i].from, map[turns->data[i].id]);
    }
  }
  clear_succession (&old);
}

void
iso_perf_life_clear (IsoPerfLife *life)
{
  iso_vector_free (&life->names);
  iso_vector_free (&life->programs);
  set_arguments (life, NULL);
}

void
iso_perf_history_clear (IsoPerfHistory *history)
{
  for (gsize i = 0; i < history->spaces.len; i++)
    iso_perf_address_map_clear (&history->spaces.data[i].map);
  iso_vector_free (&history->spaces);
  for (gsize i = 0; i < history->changes.len; i++)
    g_clear_pointer (&history->changes.data[i].arguments, g_ref_string_release);
  iso_vector_free (&history->changes);
  for (gsize i = 0; i < history->lives.len; i++)
    iso_perf_life_clear (&history->lives.data[i]);
  iso_vector_free (&history->lives);
  clear_succession (&history->processes);
  clear_succession (&history->threads);
}
