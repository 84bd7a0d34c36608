from agent3sigma_gym.cli import main

main()
