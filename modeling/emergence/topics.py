"""Model-written posts that are typical of new and of familiar names. X stands for the name.

The sentence encoder is multilingual, so they serve Japanese too.
"""

from torch import Tensor

from modeling.encoders import sentence_encoder

# A cosine that is higher by 0.05 makes an example e times as likely.
_SHARPNESS = 20

_NEW = """\
Company announces X, a new device, with its price and release date
X review: hands-on with the new phone, its camera and battery
Leak reveals the specs and design of the upcoming X
The X laptop and graphics chip go on sale next month
New X headphones and smart speaker launch today
Carmaker unveils the X, an all-new electric car
Startup launches X, a new app and online service
Tech giant introduces X, its new AI model
What is X and how does it work? The new tool explained
X is a new open-source programming language and framework
X subscription feature is rolling out to users
Startup X raises millions in its first funding round
First trailer for the upcoming movie X
X review: a thrilling new film with a fine cast
New series X premieres next month on the streaming service
Everything we know about X: release date, cast and plot
New video game X revealed, coming to PC and consoles
X gameplay trailer shows off the sequel
Singer announces new album X and shares a single
New book X is published this week
Police search for missing X, who was last seen on Friday
Body found in the hunt for missing mother X
Suspect X arrested and charged with murder
Man named as X appears in court accused of attack
Family of X, the teenager killed last week, pays tribute
Officers charged over the death of X
Who is X? What we know about the unknown newcomer
Rookie X stuns on his debut
Storm X is forecast to make landfall with strong winds
New virus variant X is spreading, scientists warn
Scientists discover a new species and name it X
Rocket launches the X mission to the Moon
Politicians found a new party called X
X opens its doors for the first time
The first X festival and conference announces its line-up
never heard of X before, what is it and why is everyone talking about it""".splitlines()

_FAMILIAR = """\
Legendary singer and songwriter X dies at 85
Actor X, star of classic films, has died
Former leader X dead at 90 after a long illness
Football great X is in hospital in critical condition
Star X is recovering after an accident and thanks fans
Celebrity X talks about marriage, divorce and family
X shows off her dress on the red carpet
X is pregnant and expecting a baby with her husband
Actor X is accused of sexual assault in a lawsuit
Comedian X faces a backlash over comments
Presenter X quits the show after many years
X joins the cast and will play the lead role
Band X cancels its reunion tour
X beat their rivals in last night's match
X live stream: how to watch the game online, odds and picks
Coach X is fired after a losing season
Veteran player X signs a contract with a new team
Quarterback X is ruled out with an injury
Champion X wins the tournament again
Minister X criticises the government's policy
Senator X will run for re-election
X resigns as party leader
President picks X to lead the agency
Voters go to the polls in X
Lawmakers vote on the X bill
Former executive X is sentenced to prison for fraud
Notorious killer X is released after decades in jail
Shares of X fall as profits drop and jobs are cut
X files for bankruptcy and closes stores
Company buys X in a billion-dollar deal
Regulator fines X and opens an investigation
X is shutting down after ten years
X is down: outage hits users
Hackers steal customer data from X
X gets an update that fixes bugs
Troops attack the city of X
Allies send X tanks and missiles to the war
Several dead after a shooting in X
Earthquake and floods hit X, killing dozens
Plane crashes near X airport
Protesters clash with police in X
Workers at X go on strike
Students at X university face closure of campus
The king and the royal family visit X
Best X deals and sales: save on gifts
How to celebrate X: holiday traditions and recipes
Today's puzzle hints and answers for X
Doctors explain the symptoms and risks of X
Remembering X on the anniversary
stuck at X again, same as every week
I have always loved X, ever since I was a kid""".splitlines()


def new_topic_odds(posts: Tensor) -> Tensor:
    """For each encoded post, the log-odds that it is more like the posts about new names than the others."""
    encode = sentence_encoder().encode
    new, familiar = ((_SHARPNESS * posts @ encode(examples).T).logsumexp(1) for examples in (_NEW, _FAMILIAR))
    return new - familiar
