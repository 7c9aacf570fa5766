#include "properties.h"

#include <math.h>

#include "properties_table.h"
