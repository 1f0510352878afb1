#include "app/remote.h"

void
iso_remote_prepare (void)
{
}

void
iso_remote_adapt (void)
{
}
