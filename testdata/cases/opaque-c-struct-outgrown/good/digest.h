#pragma once

struct digest { unsigned long long opaque[9]; };
void digest_init(struct digest *digest);
