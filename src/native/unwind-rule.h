#pragma once

#include "native/expression.h"

/* A register that the function saved at an offset from the canonical frame address. */
typedef struct {
  gint32 offset;
  guint8 number;
} IsoSavedRegister;

typedef struct {
  IsoExpression value;
  guint8 number;
} IsoComputedRegister;

struct IsoUnwindRule {
  /* The canonical frame address is a register plus an offset, unless there is an expression. */
  gint32 offset;
  guint8 base;
  guint8 return_address; /* the register that holds it afterwards */
  guint8 n_saved;
  guint8 n_computed;
  bool outermost;
  bool signal_frame;
  bool has_frame;
  bool leaf;
  IsoExpression frame_address;
  const IsoComputedRegister *computed;
  IsoSavedRegister saved[];
};
