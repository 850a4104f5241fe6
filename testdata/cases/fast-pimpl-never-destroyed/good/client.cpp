// Corrected form of: a private implementation lives in inline storage, and the owner's destructor is defaulted.
#include "client.h"
#include <new>
#include <string>

struct Client::Details { std::string agent = std::string(48, 'a'); };
Client::Client() { new (&room_) Details; }
Client::~Client() { reinterpret_cast<Details *>(&room_)->~Details(); }
