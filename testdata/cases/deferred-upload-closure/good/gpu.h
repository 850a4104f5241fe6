#pragma once
#include <functional>

void afterFrame(std::function<void()> f);
void endFrame();
