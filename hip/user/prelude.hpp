// What users' text has with no #include.
#pragma once
#include <wavefold/device/hiprtc_defaults.hpp> // which only the AMD build holds

#include "user_constants.hpp"
#include <wavefold/device.hpp>
