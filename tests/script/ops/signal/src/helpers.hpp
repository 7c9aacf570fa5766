#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <string>
