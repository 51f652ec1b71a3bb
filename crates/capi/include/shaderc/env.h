/* shaderc declares some of its enumerations here. */
#ifndef SHADEWRIGHT_SHADERC_ENV_H
#define SHADEWRIGHT_SHADERC_ENV_H

#include "shaderc.h"

#endif
