#pragma once
#include <string>

struct Log { std::string prefix; };
Log &log_start();
void log_stop();
