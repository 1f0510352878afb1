core_sources += files(
  'boxes.c',
  'captions.c',
  'card.c',
  'flame/flame.c',
  'flame/picture.c',
  'heat.c',
  'legend.c',
  'painter.c',
  'palette.c',
  'scheme.c',
  'typesetter.c',
)
