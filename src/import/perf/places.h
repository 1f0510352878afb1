#pragma once

#include "import/perf/recording.h"
#include "native/unwind.h"

/* An instruction, wherever and by whichever process its module was mapped. */
typedef struct {
  guint64 address; /* in the ELF file, or 0; as it ran, for the kernel and generated code */
  guint32 module;
  guint32 function; /* of generated code: one of its names, plus one */
} IsoPerfPlace;

/* What walking a stack needs to know about a place. */
typedef struct {
  const IsoUnwindRule *rule;
  IsoPerfFlaw dead_end; /* the reason, if unwinding stops here */
  bool may_have_frame;  /* without a rule, the frame pointer is the way on */
  bool loses_caller;    /* a chain of frame pointers skips the function that called it */
  bool starts_go_stack; /* though its rule says that it has a caller */
  bool starts_thread;   /* so that no caller of interest is lost; or it has no name to tell by */
  bool before_fiber;    /* the next address is what the outermost function of a fiber returns to */
  bool ambiguous;
} IsoPerfTraits;

typedef struct {
  guint64 address;
  IsoPerfPeriod valid;
  guint32 space;
  guint32 place;
} IsoPerfRecent;

/* The root of a stack that the copy was too short for: a second place in the module of
 * ISO_PERF_TRUNCATED, which its address tells from the first. */
#define ISO_PERF_CUT ISO_PERF_KERNEL
#define ISO_PERF_CUT_ADDRESS 1

#define ISO_PERF_RECENT_BITS 13

/* The places that one worker has met. Those of the modules that every recording has come first, so
 * place ISO_PERF_TRUNCATED is that module's. */
typedef struct {
  IsoPerfRecording *recording;
  bool needs_rules;
  ISO_VECTOR (IsoPerfPlace) all;
  ISO_VECTOR (IsoPerfTraits) traits;
  IsoIdHash index;
  IsoPerfRecent *recent;
} IsoPerfPlaces;

void iso_perf_places_init (IsoPerfPlaces *places, IsoPerfRecording *recording);
void iso_perf_places_clear (IsoPerfPlaces *places);

/* For when more of the history is known, and an address may be another place. */
void iso_perf_places_forget_addresses (IsoPerfPlaces *places);

/* The part of iso_perf_place_at () that fills an entry of `recent`. */
void iso_perf_places_look_up (IsoPerfPlaces *places, IsoPerfRecent *recent, IsoPerfMoment moment);

static inline const IsoPerfRecent *
iso_perf_place_at (IsoPerfPlaces *places, guint32 space, guint64 address, IsoPerfMoment moment)
{
  IsoPerfRecent *recent =
      &places->recent[(address + space) * 0x9e3779b97f4a7c15 >> (64 - ISO_PERF_RECENT_BITS)];

  if (G_UNLIKELY (recent->address != address || recent->space != space ||
                  moment - recent->valid.from >= recent->valid.until - recent->valid.from)) {
    *recent = (IsoPerfRecent){ address, ISO_PERF_ALWAYS, space };
    iso_perf_places_look_up (places, recent, moment);
  }
  return recent;
}
