/* Takes the place of NVIDIA's driver, and has none of its calls. It tells the runtime that it was asked for. */
void lf_driver_was_opened(void);

__attribute__((constructor)) static void tell(void)
{
    lf_driver_was_opened();
}
