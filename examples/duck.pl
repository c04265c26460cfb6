#!/usr/bin/env perl
# A Hearts player for cardcore's protocol: cardcore duel hearts "program=perl duck.pl" random
use strict;
use warnings;
use JSON::PP qw(decode_json);

$| = 1;    # send each answer at once

sub rank { index "23456789TJQKA", substr($_[0], 0, 1) }
sub suit { substr $_[0], 1 }

while (my $line = <STDIN>) {
    my $view = decode_json($line);
    die "this program plays Hearts, in format 1\n"
        unless $view->{format} == 1 && $view->{game} eq "hearts";
    my @legal = sort { rank($a) <=> rank($b) } @{ $view->{legal} };
    my @trick = map { $_->[1] } @{ $view->{trick} };

    my $move = $legal[0];    # lead low
    if ($view->{phase} eq "pass" || (@trick && suit($move) ne suit($trick[0]))) {
        $move = (grep { $_ eq "QS" } @legal) ? "QS" : $legal[-1];    # throw the worst card
    }
    elsif (@trick) {    # stay just under the best card so far
        my ($best) = sort { $b <=> $a } map { rank($_) } grep { suit($_) eq suit($move) } @trick;
        $move = $_ for grep { rank($_) < $best } @legal;
    }
    print "$move\n";
}
