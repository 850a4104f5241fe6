#pragma once

int send_owned(char *message);
