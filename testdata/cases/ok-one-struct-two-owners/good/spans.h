#pragma once
#include <cstddef>

struct Span { char *data; std::size_t size; };
class Input { Span span_; public: Input(); ~Input(); };
class Output { Span span_; public: Output(); ~Output(); };
