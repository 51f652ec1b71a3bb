/* shaderc declares some of its enumerations here. */
#ifndef SHADEWRIGHT_SHADERC_STATUS_H
#define SHADEWRIGHT_SHADERC_STATUS_H

#include "shaderc.h"

#endif
