// Every function of the driver that Texelbench uses and Card.cpp does not define succeeds, and does nothing.
#include "cuda/Driver.h"

extern "C" {

CUresult succeed()
{
    return CUDA_SUCCESS;
}

} // extern "C"

#define TB_SYMBOL(function) #function
#define TB_IDLE(function) asm(".weak " TB_SYMBOL(function) "\n.set " TB_SYMBOL(function) ", succeed");
TB_DRIVER_FUNCTIONS(TB_IDLE)
