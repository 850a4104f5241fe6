#pragma once

struct alignas(256) Queue { long head = 0, tail = 0; };
Queue *queue_create();
