#include "app/offer.h"

void
iso_offer_export (gpointer widget, const char *const *extensions, IsoOfferFunc func)
{
}
