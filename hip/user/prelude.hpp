// What users' text has with no #include.
#pragma once
#include <wavefold/device/hiprtc_defaults.hpp> // which only the AMD build holds

#include <wavefold/device.hpp>

#include "standard.hpp"

#include <wavefold/device/cpu_refusals.hpp> // which only the CPU build holds
