#pragma once

struct digest { unsigned long long opaque[4]; };
void digest_init(struct digest *digest);
